// Just the signatures that the package uses, as in UnityEngine.cs.
#nullable disable
using System;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public class AssetPostprocessor { }
    public sealed class CustomEditor : Attribute { public CustomEditor(Type inspectedType) { } }
    public enum MessageType { None, Info, Warning, Error }

    public class Editor : UnityEngine.ScriptableObject
    {
        public Object target => throw null;
        public bool DrawDefaultInspector() => throw null;
        public virtual void OnInspectorGUI() => throw null;
    }

    public static class AssetDatabase
    {
        public static string[] FindAssets(string filter) => throw null;
        public static string[] FindAssets(string filter, string[] searchInFolders) => throw null;
        public static string GetAssetPath(Object assetObject) => throw null;
        public static string GUIDToAssetPath(string guid) => throw null;
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => throw null;
        public static void SaveAssetIfDirty(Object obj) => throw null;
    }

    public static class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction delayCall { get; set; }
    }

    public static class EditorGUILayout
    {
        public static void HelpBox(string message, MessageType type) => throw null;
        public static int Popup(string label, int selectedIndex, string[] displayedOptions) => throw null;
        public static float Slider(string label, float value, float leftValue, float rightValue) => throw null;
    }

    public static class EditorUtility { public static void SetDirty(Object target) => throw null; }
    public static class ObjectNames { public static string NicifyVariableName(string name) => throw null; }
    public static class Undo { public static void RecordObject(Object objectToUndo, string name) => throw null; }

    public static class PrefabUtility
    {
        public static void RecordPrefabInstancePropertyModifications(Object targetObject) => throw null;
    }
}
