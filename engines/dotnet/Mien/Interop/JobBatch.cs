using System;
using System.Threading;

namespace Mien.Interop
{
    /// <summary>Lends native jobs to a job system, and keeps one that is late from touching freed memory.</summary>
    internal sealed unsafe class JobBatch
    {
        private readonly Action<int> _run;
        private IntPtr _job;
        private void* _batch;
        private int _isOpen;
        private int _running;

        public JobBatch() => _run = Run;

        public void RunWith(ParallelFor parallelFor, int count, IntPtr job, void* batch)
        {
            _job = job;
            _batch = batch;
            Interlocked.Exchange(ref _isOpen, 1);
            try
            {
                parallelFor(count, _run);
            }
            finally
            {
                Interlocked.Exchange(ref _isOpen, 0);
                for (var wait = default(SpinWait); Volatile.Read(ref _running) > 0;)
                {
                    wait.SpinOnce();
                }
            }
        }

        private void Run(int index)
        {
            Interlocked.Increment(ref _running);
            try
            {
                if (Volatile.Read(ref _isOpen) == 1)
                {
                    ((delegate* unmanaged[Cdecl]<void*, nuint, void>)_job)(_batch, (nuint)index);
                }
            }
            finally
            {
                Interlocked.Decrement(ref _running);
            }
        }
    }
}
