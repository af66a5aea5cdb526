using System;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // What characters are to do, and how a game reports on it.
    public sealed unsafe partial class Game
    {
        private Step[] _steps = Array.Empty<Step>();
        private Character[] _changed = Array.Empty<Character>();
        private Argument[] _arguments = Array.Empty<Argument>();

        /// <summary>What someone is to do. If there is nothing, its action is <see cref="StepAction.None"/>.</summary>
        public Step GetStep(Character character)
        {
            using var call = Begin();
            mien_step step;
            Check(mien_game_step(_handle, character.Bits, &step, SizeOf<mien_step>()));
            return new Step(step, _texts);
        }

        /// <summary>The step of each of some characters.</summary>
        public ReadOnlySpan<Step> GetSteps(ReadOnlySpan<Character> characters)
        {
            using var call = Begin();
            var count = (nuint)characters.Length;
            var lent = call.Allocate<mien_step>(count);
            fixed (Character* first = characters)
            {
                Check(mien_game_steps(_handle, (ulong*)first, count, lent, SizeOf<mien_step>()));
            }
            var steps = Room(ref _steps, count);
            for (int index = 0; index < steps.Length; index++)
            {
                steps[index] = new Step(lent[index], _texts);
            }
            return steps;
        }

        /// <summary>
        /// Those whose step the last frame has changed or ended, in the order of their names. After a restore, the next
        /// frame with a tick lists everyone.
        /// </summary>
        public ReadOnlySpan<Character> GetChangedSteps()
        {
            using var call = Begin();
            nuint count;
            Check(mien_game_changed_steps(_handle, null, 0, &count));
            var characters = Room(ref _changed, count);
            fixed (Character* first = characters)
            {
                Check(mien_game_changed_steps(_handle, (ulong*)first, count, &count));
            }
            return characters;
        }

        /// <summary>Every argument of the game's action that someone is to do, in the contract's order.</summary>
        public ReadOnlySpan<Argument> GetArguments(Character character)
        {
            using var call = Begin();
            nuint size = SizeOf<mien_argument>(), count;
            Check(mien_game_arguments(_handle, character.Bits, null, size, 0, &count));
            var lent = call.Allocate<mien_argument>(count);
            Check(mien_game_arguments(_handle, character.Bits, lent, size, count, &count));
            var arguments = Room(ref _arguments, count);
            for (int index = 0; index < arguments.Length; index++)
            {
                arguments[index] = new Argument(lent[index], _texts);
            }
            return arguments;
        }

        /// <summary>One of the answers that someone's step offers, counted from 0.</summary>
        public string GetChoice(Character character, int index)
        {
            using var call = Begin();
            byte* result;
            Check(mien_game_choice(_handle, character.Bits, (nuint)index, &result));
            return _texts.Get(result);
        }

        /// <summary>
        /// Reports that a step is done. If the character has gone on to another, it does nothing. One of the game's
        /// actions needs a result if the contract gives it several.
        /// </summary>
        public void Finish(Character character, ulong stepId, string? result = null)
        {
            using var call = Begin();
            Check(result == null
                ? mien_game_finish(_handle, character.Bits, stepId)
                : mien_game_finish_with(_handle, character.Bits, stepId, call.Text(result)));
        }

        /// <summary>
        /// Reports that a step cannot be done. The character gives up its goal, unless its machine catches the failure.
        /// One of the game's actions may have a result that says why.
        /// </summary>
        public void Fail(Character character, ulong stepId, string? result = null)
        {
            using var call = Begin();
            Check(result == null
                ? mien_game_fail(_handle, character.Bits, stepId)
                : mien_game_fail_with(_handle, character.Bits, stepId, call.Text(result)));
        }

        /// <summary>
        /// Leaves an action to its stand-in: it ends by itself when the step's seconds are up, with a result that is
        /// drawn.
        /// </summary>
        public void UseStandIn(Character character, ulong stepId)
        {
            using var call = Begin();
            Check(mien_game_use_stand_in(_handle, character.Bits, stepId));
        }

        /// <summary>
        /// The middle of the scenario's zone or object with this name or tag that is nearest to someone.
        /// </summary>
        public Spot? FindPlace(Character character, string place)
        {
            using var call = Begin();
            byte isFound;
            double* metres = stackalloc double[2];
            Check(mien_game_find_place(_handle, character.Bits, call.Text(place), &isFound, metres, metres + 1));
            return Spot.IfAny(isFound, metres);
        }
    }
}
