using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Mien.Interop
{
    /// <summary>Has IL2CPP and Mono compile a native entry for a static method. They know it by name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => DelegateType = type;

        public Type DelegateType { get; }
    }

    /// <summary>One game's callbacks. An exception must not unwind through the library, so it is kept.</summary>
    internal sealed unsafe class Callbacks
    {
        // Static, so that they live as long as their native entries are used.
        private static readonly mien_sense_filter SenseDelegate = OnSighting;
        private static readonly mien_spot_filter SpotDelegate = OnSpotSighting;
        private static readonly mien_parallel_for JobsDelegate = OnJobs;

        public static readonly IntPtr SenseEntry = Marshal.GetFunctionPointerForDelegate(SenseDelegate);
        public static readonly IntPtr SpotEntry = Marshal.GetFunctionPointerForDelegate(SpotDelegate);
        public static readonly IntPtr JobsEntry = Marshal.GetFunctionPointerForDelegate(JobsDelegate);

        /// <summary>The library calls back only on the thread that advances, so no context need be pinned.</summary>
        [ThreadStatic]
        private static Callbacks? t_advancing;

        private readonly TextCache _texts;
        private readonly JobBatch _batch = new();
        private Exception? _thrown;

        public Callbacks(TextCache texts) => _texts = texts;

        public ISenseFilter? Filter { get; set; }

        public ParallelFor? ParallelFor { get; set; }

        public int Advance(GameHandle game, double seconds)
        {
            // A callback may advance another game, or try to advance this one.
            var (outer, thrownOutside) = (t_advancing, _thrown);
            (t_advancing, _thrown) = (this, null);
            try
            {
                uint ticks;
                CallScope.Check(Native.mien_game_advance(game, seconds, &ticks));
                if (_thrown != null)
                {
                    ExceptionDispatchInfo.Throw(_thrown);
                }
                return (int)ticks;
            }
            finally
            {
                (t_advancing, _thrown) = (outer, thrownOutside);
            }
        }

        [MonoPInvokeCallback(typeof(mien_sense_filter))]
        private static byte OnSighting(void* context, mien_sighting* sighting)
        {
            if (t_advancing is not { _thrown: null, Filter: { } filter } self)
            {
                return 1;
            }
            try
            {
                return (byte)(filter.Allows(new Sighting(*sighting, self._texts)) ? 1 : 0);
            }
            catch (Exception thrown)
            {
                self._thrown = thrown;
                return 1;
            }
        }

        [MonoPInvokeCallback(typeof(mien_spot_filter))]
        private static byte OnSpotSighting(void* context, mien_spot_sighting* sighting)
        {
            if (t_advancing is not { _thrown: null, Filter: { } filter } self)
            {
                return 1;
            }
            try
            {
                return (byte)(filter.Allows(new SpotSighting(*sighting, self._texts)) ? 1 : 0);
            }
            catch (Exception thrown)
            {
                self._thrown = thrown;
                return 1;
            }
        }

        /// <summary>The library runs whatever jobs this leaves out.</summary>
        [MonoPInvokeCallback(typeof(mien_parallel_for))]
        private static void OnJobs(void* context, nuint count, IntPtr job, void* batch)
        {
            if (t_advancing is not { _thrown: null, ParallelFor: { } parallelFor } self)
            {
                return;
            }
            try
            {
                self._batch.RunWith(parallelFor, (int)count, job, batch);
            }
            catch (Exception thrown)
            {
                self._thrown = thrown;
            }
        }
    }
}
