using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Mien.Interop
{
    /// <summary>
    /// The span of one call. It owns the native memory of the arguments, and locks the handle, so that no other thread
    /// ends the life of what the library has lent before that is copied.
    /// </summary>
    internal unsafe ref struct CallScope
    {
        /// <summary>Each block starts with a pointer to the one before, padded so that any struct can follow.</summary>
        private const int HeaderBytes = 16;

        private static readonly UTF8Encoding StrictUtf8 = new(false, throwOnInvalidBytes: true);

        private readonly NativeHandle? _locked;
        private IntPtr _lastBlock;

        public CallScope(NativeHandle handle)
        {
            Monitor.Enter(handle);
            _locked = handle;
            _lastBlock = IntPtr.Zero;
        }

        public static nuint SizeOf<T>() where T : unmanaged => (nuint)sizeof(T);

        public static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new MienException(status, TextCache.Decode(Native.mien_error_message()));
            }
        }

        public T* Allocate<T>(nuint count) where T : unmanaged
        {
            var block = Marshal.AllocHGlobal(checked(HeaderBytes + (int)count * sizeof(T)));
            *(IntPtr*)block = _lastBlock;
            _lastBlock = block;
            return (T*)(block + HeaderBytes);
        }

        /// <summary>Null stays null, and the library says if it may not be.</summary>
        public byte* Text(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("The text has a zero character, which would cut it short. Remove that.");
            }
            int length = StrictUtf8.GetByteCount(text);
            byte* bytes = Allocate<byte>((nuint)length + 1);
            StrictUtf8.GetBytes(text, new Span<byte>(bytes, length));
            bytes[length] = 0;
            return bytes;
        }

        public byte** Texts(ReadOnlySpan<string> texts)
        {
            var pointers = Pointers((nuint)texts.Length);
            for (int index = 0; index < texts.Length; index++)
            {
                pointers[index] = Text(texts[index]);
            }
            return pointers;
        }

        public byte** Pointers(nuint count) => (byte**)Allocate<IntPtr>(count);

        public void Dispose()
        {
            while (_lastBlock != IntPtr.Zero)
            {
                var block = _lastBlock;
                _lastBlock = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
            if (_locked != null)
            {
                Monitor.Exit(_locked);
            }
        }
    }
}
