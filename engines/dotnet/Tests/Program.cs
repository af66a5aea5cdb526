using System;
using System.Linq;
using System.Reflection;
using Mien.Tests;

// Runs each public method of each class whose name ends in Tests. The SDK comes with no test framework.
var tests = typeof(Assert).Assembly.GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .ToArray();
int failed = 0;
foreach (var test in tests)
{
    try
    {
        test.CreateDelegate<Action>()();
        Console.WriteLine($"ok      {test.Name}");
    }
    catch (Exception thrown)
    {
        failed++;
        Console.WriteLine($"FAILED  {test.Name}\n{thrown}");
    }
}
Console.WriteLine($"{tests.Length} tests ran, and {failed} failed.");
return failed == 0 && tests.Length > 0 ? 0 : 1;
