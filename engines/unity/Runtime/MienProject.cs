using System;
using System.Linq;
using UnityEngine;

namespace Mien.Unity
{
    /// <summary>
    /// A Mien project as an asset, so that a build has its files. Create it in the folder of <c>mien.json</c>.
    /// </summary>
    [CreateAssetMenu(menuName = "Mien/Project", fileName = "MienProject")]
    public sealed class MienProject : ScriptableObject
    {
        [SerializeField, HideInInspector] private string[] _paths = Array.Empty<string>();
        [SerializeField, HideInInspector] private TextAsset[] _files = Array.Empty<TextAsset>();

        /// <summary>Raised in Unity's editor, when a file has been saved.</summary>
        public event Action? Changed;

        public bool IsEmpty => _paths.Length == 0;

        /// <summary>Throws a <see cref="MienException"/> if the files have errors.</summary>
        public Project Load()
        {
            var project = Project.FromFiles(_paths.Zip(_files, (path, file) => (path, file.bytes)));
#if UNITY_EDITOR
            using (project)
            {
                string asset = UnityEditor.AssetDatabase.GetAssetPath(this);
                return project.WithFolder(System.IO.Path.GetDirectoryName(asset));
            }
#else
            return project;
#endif
        }

        /// <summary>For the importer, which keeps the list of files.</summary>
        public void SetFiles(string[] paths, TextAsset[] files)
        {
            (_paths, _files) = (paths, files);
            Changed?.Invoke();
        }
    }
}
