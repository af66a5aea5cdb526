using System;
using UnityEditor;

namespace Mien.Unity.Editing
{
    /// <summary>Offers the project's character types, and a slider for each trait.</summary>
    [CustomEditor(typeof(MienCharacter))]
    internal sealed class CharacterInspector : Editor
    {
        private MienProject? _asset;
        private Project? _project;
        private string _problem = "";

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            var character = (MienCharacter)target;
            if (character.IsPlayer)
            {
                return;
            }
            var world = character.World;
            Follow(world == null ? null : world.Project);
            if (_project == null)
            {
                string advice = _asset == null ? "Add a Mien World with a project, to pick a type." : _problem;
                EditorGUILayout.HelpBox(advice, MessageType.Warning);
                return;
            }
            string[] types = _project.GetCharacters();
            int before = Array.IndexOf(types, character.CharacterType);
            int after = EditorGUILayout.Popup("Character Type", before, types);
            if (after != before)
            {
                Edit(() => character.CharacterType = types[after]);
            }
            if (after >= 0)
            {
                Array.ForEach(_project.GetTraits(), trait => ShowTrait(character, _project, trait));
            }
        }

        private void ShowTrait(MienCharacter character, Project project, string trait)
        {
            float usual = (float)project.GetTrait(character.CharacterType, trait);
            float before = character.Traits.Find(it => it.Name == trait)?.Value ?? usual;
            float after = EditorGUILayout.Slider(ObjectNames.NicifyVariableName(trait), before, 0, 100);
            if (after != before)
            {
                Edit(() =>
                {
                    character.Traits.RemoveAll(it => it.Name == trait);
                    if (after != usual)
                    {
                        character.Traits.Add(new TraitOverride(trait, after));
                    }
                });
                character.Actor?.Cast.Game.SetTrait(character.Actor.Character, trait, after);
            }
        }

        private void Edit(Action change)
        {
            Undo.RecordObject(target, "Change Mien Character");
            change();
            PrefabUtility.RecordPrefabInstancePropertyModifications(target);
        }

        private void Follow(MienProject? asset)
        {
            if (ReferenceEquals(asset, _asset))
            {
                return;
            }
            if (_asset is not null)
            {
                _asset.Changed -= Load;
            }
            _asset = asset;
            if (_asset is not null)
            {
                _asset.Changed += Load;
            }
            Load();
        }

        private void Load()
        {
            _project?.Dispose();
            _project = null;
            try
            {
                _project = _asset == null ? null : _asset.Load();
            }
            catch (MienException refusal)
            {
                _problem = refusal.Message;
            }
        }

        private void OnDisable() => Follow(null);
    }
}
