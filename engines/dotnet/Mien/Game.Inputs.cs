using System;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // What a game tells its characters. It takes effect in their next tick.
    public sealed unsafe partial class Game
    {
        /// <summary>Says where someone is, and which way they face, in degrees clockwise from east.</summary>
        public void Place(Character character, Spot spot, double facingDegrees)
        {
            using var call = Begin();
            Check(mien_game_place(_handle, character.Bits, spot.East, spot.South, facingDegrees));
        }

        /// <summary>Places many at once. If one is refused, nobody moves.</summary>
        public void PlaceAll(ReadOnlySpan<Placement> placements)
        {
            using var call = Begin();
            var given = call.Allocate<mien_placement>((nuint)placements.Length);
            for (int index = 0; index < placements.Length; index++)
            {
                given[index].character = placements[index].Character.Bits;
                placements[index].Spot.CopyTo(given[index].position_m);
                given[index].facing_deg = placements[index].FacingDegrees;
            }
            Check(mien_game_place_all(_handle, given, SizeOf<mien_placement>(), (nuint)placements.Length));
        }

        /// <summary>Says whether someone is sitting.</summary>
        public void SetSeated(Character character, bool isSeated)
        {
            using var call = Begin();
            Check(mien_game_set_seated(_handle, character.Bits, (byte)(isSeated ? 1 : 0)));
        }

        /// <summary>Says which of the project's places someone is in, beside the scenario's zones.</summary>
        public void SetPlaces(Character character, ReadOnlySpan<string> places)
        {
            using var call = Begin();
            Check(mien_game_set_places(_handle, character.Bits, call.Texts(places), (nuint)places.Length));
        }

        /// <summary>
        /// Says how often someone's body language is worked out. It can change a run, like any other input.
        /// </summary>
        public void SetDetail(Character character, Detail detail)
        {
            using var call = Begin();
            Check(mien_game_set_detail(_handle, character.Bits, (int)detail));
        }

        /// <summary>
        /// Has someone check their conditions and timers only every so many seconds, up to 10. Events, sightings and
        /// the end of a step still wake them at once. With 0, as at first, they wake whenever something is due.
        /// </summary>
        public void SetThoughtInterval(Character character, double seconds)
        {
            using var call = Begin();
            Check(mien_game_set_thought_interval(_handle, character.Bits, seconds));
        }

        /// <summary>Sends the event <c>touched</c>, which only its target notices.</summary>
        public void Touch(Character actor, Character target)
        {
            using var call = Begin();
            Check(mien_game_touch(_handle, actor.Bits, target.Bits));
        }

        /// <summary>
        /// An event reaches its target, and all who perceive its actor. With no actor it reaches everyone.
        /// </summary>
        public void SendEvent(string name, Character? actor = null, Character? target = null, double strength = 1)
        {
            using var call = Begin();
            Check(mien_game_send_event(
                _handle, call.Text(name), Character.BitsOf(actor), Character.BitsOf(target), strength));
        }

        /// <summary>Sets a fact of one character or, with null, of the world. True is 1.</summary>
        public void SetFact(Character? character, string fact, double value)
        {
            using var call = Begin();
            Check(mien_game_set_fact(_handle, Character.BitsOf(character), call.Text(fact), value));
        }

        /// <summary>Sets a trait, by either of its poles, from 0 to 100.</summary>
        public void SetTrait(Character character, string pole, double value)
        {
            using var call = Begin();
            Check(mien_game_set_trait(_handle, character.Bits, call.Text(pole), value));
        }

        /// <summary>Puts a profile on someone's stack. A temporary one leaves by itself.</summary>
        public void LoadProfile(Character character, string profile)
        {
            using var call = Begin();
            Check(mien_game_load_profile(_handle, character.Bits, call.Text(profile)));
        }

        /// <summary>Takes a profile off someone's stack.</summary>
        public void UnloadProfile(Character character, string profile)
        {
            using var call = Begin();
            Check(mien_game_unload_profile(_handle, character.Bits, call.Text(profile)));
        }

        /// <summary>The user speaks, to someone or else to whoever is nearest.</summary>
        public void Say(string text, Character? to = null)
        {
            using var call = Begin();
            Check(mien_game_say(_handle, call.Text(text), Character.BitsOf(to)));
        }

        /// <summary>The user picks one of the choices that someone is asking about, counted from 0.</summary>
        public void Answer(Character character, int choice)
        {
            using var call = Begin();
            Check(mien_game_answer(_handle, character.Bits, (nuint)choice));
        }
    }
}
