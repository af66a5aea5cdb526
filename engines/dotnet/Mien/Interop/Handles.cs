using System;
using System.Runtime.InteropServices;

namespace Mien.Interop
{
    /// <summary>Freed once nothing uses it: after any call under way, and at the latest by the finalizer.</summary>
    internal abstract class NativeHandle : SafeHandle
    {
        protected NativeHandle(IntPtr value) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(value);

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    internal sealed class ProjectHandle : NativeHandle
    {
        public ProjectHandle(IntPtr value) : base(value) { }

        protected override bool ReleaseHandle() => Native.mien_project_free(handle) == Status.Ok;
    }

    internal sealed class GameHandle : NativeHandle
    {
        public GameHandle(IntPtr value) : base(value) { }

        protected override bool ReleaseHandle() => Native.mien_game_free(handle) == Status.Ok;
    }

    internal sealed class ExpressionHandle : NativeHandle
    {
        public ExpressionHandle(IntPtr value) : base(value) { }

        protected override bool ReleaseHandle() => Native.mien_expression_free(handle) == Status.Ok;
    }
}
