using System;
using System.Collections.Generic;
using System.Linq;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    /// <summary>
    /// A project's files, checked and ready to run. Any number of games can use one, and may outlive it.
    /// </summary>
    public sealed unsafe class Project : IDisposable
    {
        private Project(IntPtr handle) => Handle = new ProjectHandle(handle);

        internal ProjectHandle Handle { get; }

        /// <summary>
        /// Reads the project in a folder. One with errors is refused, and the message has a line for each.
        /// </summary>
        public static Project Load(string folder)
        {
            using var call = default(CallScope);
            IntPtr project;
            Check(mien_project_load(call.Text(folder), &project));
            return new Project(project);
        }

        /// <summary>
        /// The same from the paths and bytes of its files, for a game that packs its assets. Files that are not Mien's
        /// are ignored.
        /// </summary>
        public static Project FromFiles(IEnumerable<(string Path, byte[] Bytes)> files)
        {
            var all = files.ToArray();
            using var call = default(CallScope);
            var count = (nuint)all.Length;
            byte** paths = call.Pointers(count), contents = call.Pointers(count);
            var lengths = call.Allocate<nuint>(count);
            for (int index = 0; index < all.Length; index++)
            {
                var (path, bytes) = all[index];
                paths[index] = call.Text(path);
                lengths[index] = (nuint)bytes.Length;
                contents[index] = call.Allocate<byte>(lengths[index]);
                bytes.CopyTo(new Span<byte>(contents[index], bytes.Length));
            }
            IntPtr project;
            Check(mien_project_from_bytes(paths, contents, lengths, count, &project));
            return new Project(project);
        }

        /// <summary>
        /// A second project, which also names the folder that the files came from. An attached editor opens that
        /// folder.
        /// </summary>
        public Project WithFolder(string folder)
        {
            using var call = new CallScope(Handle);
            IntPtr copy;
            Check(mien_project_with_folder(Handle, call.Text(folder), &copy));
            return new Project(copy);
        }

        /// <summary>The problems that do not keep it from running, a line for each.</summary>
        public string GetWarnings()
        {
            using var call = new CallScope(Handle);
            byte* warnings;
            Check(mien_project_warnings(Handle, &warnings));
            return TextCache.Decode(warnings);
        }

        /// <summary>The names of its character files.</summary>
        public string[] GetCharacters() => Names(MIEN_NAMES_CHARACTERS);

        /// <summary>The names of its scenarios.</summary>
        public string[] GetScenarios() => Names(MIEN_NAMES_SCENARIOS);

        /// <summary>The names of its behaviour files.</summary>
        public string[] GetBehaviours() => Names(MIEN_NAMES_BEHAVIOURS);

        /// <summary>The names of its goals.</summary>
        public string[] GetGoals() => Names(MIEN_NAMES_GOALS);

        /// <summary>The names of its events, the built-in ones included.</summary>
        public string[] GetEvents() => Names(MIEN_NAMES_EVENTS);

        /// <summary>The names and tags of its places.</summary>
        public string[] GetPlaces() => Names(MIEN_NAMES_PLACES);

        /// <summary><c>view</c>, <c>attention</c>, and the senses that it declares.</summary>
        public string[] GetSenses() => Names(MIEN_NAMES_SENSES);

        /// <summary>The actions that its contract asks of the game.</summary>
        public string[] GetActions() => Names(MIEN_NAMES_ACTIONS);

        /// <summary>The Big Five, and the traits that it declares.</summary>
        public string[] GetTraits() => Names(MIEN_NAMES_TRAITS);

        /// <summary>The results with which one of the game's actions can end.</summary>
        public string[] GetResults(string action)
        {
            using var call = new CallScope(Handle);
            nuint count;
            Check(mien_project_results(Handle, call.Text(action), null, 0, &count));
            var results = call.Pointers(count);
            Check(mien_project_results(Handle, call.Text(action), results, count, &count));
            return TextCache.DecodeAll(results, count);
        }

        /// <summary>The value from 0 to 100 that a character file gives a trait, by either of its poles.</summary>
        public double GetTrait(string character, string pole)
        {
            using var call = new CallScope(Handle);
            double value;
            Check(mien_project_trait_of(Handle, call.Text(character), call.Text(pole), &value));
            return value;
        }

        /// <summary>Frees it. The games that use it go on.</summary>
        public void Dispose()
        {
            using var call = new CallScope(Handle);
            Handle.Dispose();
        }

        private string[] Names(int kind)
        {
            using var call = new CallScope(Handle);
            nuint count;
            Check(mien_project_names(Handle, kind, null, 0, &count));
            var names = call.Pointers(count);
            Check(mien_project_names(Handle, kind, names, count, &count));
            return TextCache.DecodeAll(names, count);
        }
    }
}
