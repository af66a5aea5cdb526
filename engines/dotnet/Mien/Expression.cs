using System;
using Mien.Interop;

namespace Mien
{
    /// <summary>
    /// An expression that has been compiled once, by <see cref="Game.Compile"/>. It survives a reload.
    /// </summary>
    public sealed class Expression : IDisposable
    {
        internal Expression(ExpressionHandle handle) => Handle = handle;

        internal ExpressionHandle Handle { get; }

        /// <summary>Frees it. There can be 4,096 at once.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
