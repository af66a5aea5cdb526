using System;
using System.Collections.Generic;

namespace Mien.Tests
{
    internal static class Assert
    {
        public static void That(bool isTrue, string what = "The condition")
        {
            if (!isTrue)
            {
                throw new InvalidOperationException($"{what} is false.");
            }
        }

        public static void Equal<T>(T expected, T actual) =>
            That(EqualityComparer<T>.Default.Equals(expected, actual), $"{actual} == {expected}");

        public static void Near(double expected, double actual, double within = 1e-4) =>
            That(Math.Abs(expected - actual) <= within, $"{actual} is within {within} of {expected}");

        public static T Throws<T>(Action call) where T : Exception
        {
            try
            {
                call();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
        }

        public static void Refused(Status status, Action call) => Equal(status, Throws<MienException>(call).Status);

        public static void AllocatesNothing(Action call)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            call();
            Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
}
