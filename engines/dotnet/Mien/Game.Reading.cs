using System;
using System.Numerics;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // What else a game reads of its characters. All of it is as of the last tick.
    public sealed unsafe partial class Game
    {
        private Bearing[] _bearings = Array.Empty<Bearing>();
        private SentEvent[] _events = Array.Empty<SentEvent>();
        private Line[] _lines = Array.Empty<Line>();
        private Weight[] _weights = Array.Empty<Weight>();

        /// <summary>How someone moves and attends. All of it is 0 before their first tick.</summary>
        public Bearing GetBearing(Character character)
        {
            using var call = Begin();
            mien_bearing bearing;
            Check(mien_game_bearing(_handle, character.Bits, &bearing, SizeOf<mien_bearing>()));
            return new Bearing(bearing, _texts);
        }

        /// <summary>The bearing of each of some characters.</summary>
        public ReadOnlySpan<Bearing> GetBearings(ReadOnlySpan<Character> characters)
        {
            using var call = Begin();
            var count = (nuint)characters.Length;
            var lent = call.Allocate<mien_bearing>(count);
            fixed (Character* first = characters)
            {
                Check(mien_game_bearings(_handle, (ulong*)first, count, lent, SizeOf<mien_bearing>()));
            }
            var bearings = Room(ref _bearings, count);
            for (int index = 0; index < bearings.Length; index++)
            {
                bearings[index] = new Bearing(lent[index], _texts);
            }
            return bearings;
        }

        /// <summary>The events that characters sent in the last frame.</summary>
        public ReadOnlySpan<SentEvent> GetEvents()
        {
            using var call = Begin();
            nuint size = SizeOf<mien_event>(), count;
            Check(mien_game_events(_handle, null, size, 0, &count));
            var lent = call.Allocate<mien_event>(count);
            Check(mien_game_events(_handle, lent, size, count, &count));
            var events = Room(ref _events, count);
            for (int index = 0; index < events.Length; index++)
            {
                events[index] = new SentEvent(lent[index], _texts);
            }
            return events;
        }

        /// <summary>The lines that characters began in the last frame.</summary>
        public ReadOnlySpan<Line> GetLines()
        {
            using var call = Begin();
            nuint size = SizeOf<mien_line>(), count;
            Check(mien_game_lines(_handle, null, size, 0, &count));
            var lent = call.Allocate<mien_line>(count);
            Check(mien_game_lines(_handle, lent, size, count, &count));
            var lines = Room(ref _lines, count);
            for (int index = 0; index < lines.Length; index++)
            {
                lines[index] = new Line(lent[index], _texts);
            }
            return lines;
        }

        /// <summary>The outputs of someone's controller, for a game that has its own animations to blend.</summary>
        public ReadOnlySpan<Weight> GetWeights(Character character)
        {
            using var call = Begin();
            nuint size = SizeOf<mien_weight>(), count;
            Check(mien_game_weights(_handle, character.Bits, null, size, 0, &count));
            var lent = call.Allocate<mien_weight>(count);
            Check(mien_game_weights(_handle, character.Bits, lent, size, count, &count));
            var weights = Room(ref _weights, count);
            for (int index = 0; index < weights.Length; index++)
            {
                weights[index] = new Weight(lent[index], _texts);
            }
            return weights;
        }

        /// <summary>
        /// Someone's whole body, with postures, gestures, walking and gaze blended. The span gets the turn of each
        /// joint of the <see cref="Skeleton"/> against its parent, as far as it has room. It is worked out when asked,
        /// so ask only for those in view.
        /// </summary>
        public BodyPose GetPose(Character character, Span<Quaternion> rotations)
        {
            using var call = Begin();
            mien_pose pose;
            nuint size = SizeOf<mien_pose>(), capacity = (nuint)rotations.Length;
            fixed (Quaternion* first = rotations)
            {
                Check(mien_game_pose(_handle, character.Bits, &pose, size, (mien_quaternion*)first, capacity));
            }
            return new BodyPose(pose);
        }

        /// <summary>The same as of the frame's own moment between two ticks. It takes twice as long.</summary>
        public BodyPose GetSmoothPose(Character character, Span<Quaternion> rotations)
        {
            using var call = Begin();
            mien_pose pose;
            nuint size = SizeOf<mien_pose>(), capacity = (nuint)rotations.Length;
            fixed (Quaternion* first = rotations)
            {
                Check(mien_game_smooth_pose(_handle, character.Bits, &pose, size, (mien_quaternion*)first, capacity));
            }
            return new BodyPose(pose);
        }

        /// <summary>
        /// Works out an expression for someone, as a watch does: <c>joy</c>, <c>liking(user)</c>. True is 1.
        /// </summary>
        public double Evaluate(Character character, string expression)
        {
            using var call = Begin();
            double result;
            Check(mien_game_value(_handle, character.Bits, call.Text(expression), &result));
            return result;
        }

        /// <summary>Gives the same without reading the text again.</summary>
        public double Evaluate(Character character, Expression expression)
        {
            using var call = Begin();
            double result;
            Check(mien_game_evaluate(_handle, character.Bits, expression.Handle, &result));
            return result;
        }

        /// <summary>Checks an expression once, for one that is evaluated often.</summary>
        public Expression Compile(string expression)
        {
            using var call = Begin();
            IntPtr compiled;
            Check(mien_game_compile(_handle, call.Text(expression), &compiled));
            return new Expression(new ExpressionHandle(compiled));
        }

        /// <summary>
        /// All that happened in the last frame, as the JSON lines of <c>mien run --trace</c>. It makes a new string.
        /// </summary>
        public string GetTrace()
        {
            using var call = Begin();
            byte* lines;
            Check(mien_game_trace(_handle, &lines));
            return TextCache.Decode(lines);
        }
    }
}
