using System;
using System.Text;

namespace Mien.Interop
{
    /// <summary>Turns lent UTF-8 into strings. The same few come in every frame, so each is made once.</summary>
    internal sealed unsafe class TextCache
    {
        /// <summary>Only lines with values in them come to more. The cache then starts afresh.</summary>
        private const int MostTexts = 1 << 15;

        /// <summary>Open addressing, with a length that is a power of two.</summary>
        private (byte[]? Bytes, string Text)[] _slots = new (byte[]?, string)[256];
        private int _count;

        public static string Decode(byte* text) => Encoding.UTF8.GetString(BytesOf(text));

        public static string[] DecodeAll(byte** texts, nuint count)
        {
            var decoded = new string[count];
            for (int index = 0; index < decoded.Length; index++)
            {
                decoded[index] = Decode(texts[index]);
            }
            return decoded;
        }

        public string? GetIfAny(byte* text) => text == null ? null : Get(text);

        public string Get(byte* text)
        {
            var bytes = BytesOf(text);
            int slot = SlotOf(bytes);
            if (_slots[slot].Bytes != null)
            {
                return _slots[slot].Text;
            }
            string decoded = Encoding.UTF8.GetString(bytes);
            _slots[slot] = (bytes.ToArray(), decoded);
            if (++_count * 2 > _slots.Length)
            {
                MakeRoom();
            }
            return decoded;
        }

        private static ReadOnlySpan<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return new ReadOnlySpan<byte>(text, length);
        }

        /// <summary>The slot that has these bytes, or else the free one in which they belong.</summary>
        private int SlotOf(ReadOnlySpan<byte> bytes)
        {
            // FNV-1a.
            uint hash = 2166136261;
            foreach (byte next in bytes)
            {
                hash = unchecked((hash ^ next) * 16777619);
            }
            int mask = _slots.Length - 1, slot = (int)(hash & (uint)mask);
            while (_slots[slot].Bytes is { } kept && !bytes.SequenceEqual(kept))
            {
                slot = (slot + 1) & mask;
            }
            return slot;
        }

        private void MakeRoom()
        {
            var old = _slots;
            if (_count > MostTexts)
            {
                Array.Clear(old, 0, old.Length);
                _count = 0;
                return;
            }
            _slots = new (byte[]?, string)[old.Length * 2];
            foreach (var entry in old)
            {
                if (entry.Bytes != null)
                {
                    _slots[SlotOf(entry.Bytes)] = entry;
                }
            }
        }
    }
}
