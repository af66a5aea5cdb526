using System;

namespace Mien
{
    /// <summary>A refused call, which has changed nothing. The message gives the cause, and what to do.</summary>
    public sealed class MienException : Exception
    {
        internal MienException(Status status, string message) : base(message) => Status = status;

        /// <summary>The sort of error.</summary>
        public Status Status { get; }
    }
}
