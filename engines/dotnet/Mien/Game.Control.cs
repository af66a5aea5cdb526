using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // Direct control, for cutscenes and scripts.
    public sealed unsafe partial class Game
    {
        /// <summary>
        /// Has someone do one of the project's behaviours now. When it ends, an interrupted goal goes on where it was.
        /// </summary>
        public void Perform(Character character, string behaviour, in Target target = default)
        {
            using var call = Begin();
            var given = Given(target, call.Text(target.Place), call.Text(target.Group));
            Check(mien_game_perform(_handle, character.Bits, call.Text(behaviour), &given, SizeOf<mien_target>()));
        }

        /// <summary>Gives someone a goal, which is then weighed against their others.</summary>
        public void TakeGoal(Character character, string goal, in Target target = default)
        {
            using var call = Begin();
            var given = Given(target, call.Text(target.Place), call.Text(target.Group));
            Check(mien_game_take_goal(_handle, character.Bits, call.Text(goal), &given, SizeOf<mien_target>()));
        }

        /// <summary>
        /// Ends every run of a goal that someone has. A standing goal is taken up again after a second.
        /// </summary>
        public void DropGoal(Character character, string goal)
        {
            using var call = Begin();
            Check(mien_game_drop_goal(_handle, character.Bits, call.Text(goal)));
        }

        /// <summary>Stops someone from deciding. They stand, or do what you have them perform.</summary>
        public void Suspend(Character character)
        {
            using var call = Begin();
            Check(mien_game_suspend(_handle, character.Bits));
        }

        /// <summary>Lets someone decide again. An interrupted goal goes on where it was.</summary>
        public void Resume(Character character)
        {
            using var call = Begin();
            Check(mien_game_resume(_handle, character.Bits));
        }

        /// <summary>Whether someone has been suspended, and not resumed since.</summary>
        public bool IsSuspended(Character character)
        {
            using var call = Begin();
            byte result;
            Check(mien_game_is_suspended(_handle, character.Bits, &result));
            return result != 0;
        }

        /// <summary>Sets a mood or, toward someone, an attitude: by either of its poles, from -10 to 10.</summary>
        public void SetFeeling(Character character, string pole, Character? toward, double value)
        {
            using var call = Begin();
            Check(mien_game_set_feeling(_handle, character.Bits, call.Text(pole), Character.BitsOf(toward), value));
        }

        /// <summary>Sets a fact that someone keeps about another. True is 1.</summary>
        public void SetPairFact(Character character, Character other, string fact, double value)
        {
            using var call = Begin();
            Check(mien_game_set_pair_fact(_handle, character.Bits, other.Bits, call.Text(fact), value));
        }

        private static mien_target Given(in Target target, byte* place, byte* group)
        {
            var given = new mien_target { place = place, group = group };
            given.character = Character.BitsOf(target.Character);
            given.has_spot = (byte)(target.Spot.HasValue ? 1 : 0);
            target.Spot?.CopyTo(given.spot_m);
            return given;
        }
    }
}
