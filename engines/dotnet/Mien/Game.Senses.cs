using System;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // A game's part in what its characters perceive.
    public sealed unsafe partial class Game
    {
        /// <summary>Lets the game refuse sightings. With null, every sighting stands.</summary>
        public void SetSenseFilter(ISenseFilter? filter)
        {
            using var call = Begin();
            Check(mien_game_set_sense_filter(_handle, filter == null ? IntPtr.Zero : Callbacks.SenseEntry, null));
            Check(mien_game_set_spot_filter(_handle, filter == null ? IntPtr.Zero : Callbacks.SpotEntry, null));
            _callbacks.Filter = filter;
        }

        /// <summary>
        /// Says whom someone perceives, in place of their cones, until the next such call. There can be 1,000.
        /// </summary>
        public void SetPercepts(Character observer, ReadOnlySpan<Percept> percepts)
        {
            using var call = Begin();
            var count = (nuint)percepts.Length;
            var given = call.Allocate<mien_percept>(count);
            for (int index = 0; index < percepts.Length; index++)
            {
                given[index].other = percepts[index].Other.Bits;
                given[index].sense = call.Text(percepts[index].Sense);
                given[index].strength = percepts[index].Strength;
                given[index].height_m = percepts[index].HeightMetres;
            }
            Check(mien_game_set_percepts(_handle, observer.Bits, given, SizeOf<mien_percept>(), count));
        }

        /// <summary>Gives someone their cones back.</summary>
        public void ClearPercepts(Character observer)
        {
            using var call = Begin();
            Check(mien_game_clear_percepts(_handle, observer.Bits));
        }

        /// <summary>
        /// Sends an event that happens at a spot and has no actor, such as a noise. It reaches all whose senses cover
        /// the spot, and its target if it is tied to no sense or you give their percepts.
        /// </summary>
        public void SendEventAt(string name, Spot spot, Character? target = null, double strength = 1)
        {
            using var call = Begin();
            Check(mien_game_send_event_at(
                _handle, call.Text(name), spot.East, spot.South, Character.BitsOf(target), strength));
        }

        /// <summary>
        /// Puts a thing at a spot, such as a body or an open door. Each character who comes to perceive the spot
        /// notices the event there once.
        /// </summary>
        public void PlaceThing(string name, string eventName, Spot spot)
        {
            using var call = Begin();
            Check(mien_game_place_thing(_handle, call.Text(name), call.Text(eventName), spot.East, spot.South));
        }

        /// <summary>Takes a thing away, if there is one of this name.</summary>
        public void RemoveThing(string name)
        {
            using var call = Begin();
            Check(mien_game_remove_thing(_handle, call.Text(name)));
        }

        /// <summary>Gives the walls that an attached editor and a recording draw. They block nothing.</summary>
        public void ShowWalls(ReadOnlySpan<Wall> walls)
        {
            using var call = Begin();
            var given = call.Allocate<mien_wall>((nuint)walls.Length);
            for (int index = 0; index < walls.Length; index++)
            {
                walls[index].From.CopyTo(given[index].from_m);
                walls[index].To.CopyTo(given[index].to_m);
            }
            Check(mien_game_show_walls(_handle, given, SizeOf<mien_wall>(), (nuint)walls.Length));
        }
    }
}
