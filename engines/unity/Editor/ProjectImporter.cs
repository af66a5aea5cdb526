using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Mien.Unity.Editing
{
    /// <summary>Keeps each <see cref="MienProject"/> up to date with the JSON files in and under its folder.</summary>
    internal sealed class ProjectImporter : AssetPostprocessor
    {
        private static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] from)
        {
            var changed = imported.Concat(deleted).Concat(moved).Concat(from).ToArray();
            foreach (string path in AssetDatabase.FindAssets("t:MienProject").Select(AssetDatabase.GUIDToAssetPath))
            {
                string folder = Path.GetDirectoryName(path).Replace('\\', '/');
                var project = AssetDatabase.LoadAssetAtPath<MienProject>(path);
                bool IsOwn(string file) =>
                    file.StartsWith(folder + "/", StringComparison.Ordinal)
                    && file.EndsWith(".json", StringComparison.Ordinal);
                // Saving the asset imports it again, which must not start another round.
                if (project != null && (changed.Any(IsOwn) || moved.Contains(path) || project.IsEmpty))
                {
                    var paths = AssetDatabase.FindAssets("t:TextAsset", new[] { folder })
                        .Select(AssetDatabase.GUIDToAssetPath)
                        .Where(IsOwn)
                        .OrderBy(file => file, StringComparer.Ordinal)
                        .ToArray();
                    if (paths.Length > 0 || !project.IsEmpty)
                    {
                        project.SetFiles(paths, paths.Select(AssetDatabase.LoadAssetAtPath<TextAsset>).ToArray());
                        EditorUtility.SetDirty(project);
                        EditorApplication.delayCall += () => AssetDatabase.SaveAssetIfDirty(project);
                    }
                }
            }
        }
    }
}
