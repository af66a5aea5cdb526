// Just the signatures that the package uses, written by hand after Unity's scripting reference. None of it runs.
#nullable disable
using System;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        public static T FindAnyObjectByType<T>() where T : Object => throw null;
    }

    public class ScriptableObject : Object { }
    public class TextAsset : Object { public byte[] bytes => throw null; }
    public sealed class GameObject : Object { public void SetActive(bool value) => throw null; }

    public class Component : Object
    {
        public Transform transform => throw null;
        public GameObject gameObject => throw null;
        public T GetComponentInChildren<T>() => throw null;
        public T[] GetComponentsInChildren<T>() => throw null;
        public bool TryGetComponent<T>(out T component) => throw null;
    }

    public class Behaviour : Component { public bool isActiveAndEnabled => throw null; }
    public class MonoBehaviour : Behaviour { }
    public class Renderer : Component { public bool isVisible => throw null; }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Vector3 eulerAngles { get; set; }
        public Quaternion rotation { get; set; }
        public Quaternion localRotation { get; set; }
        public bool IsChildOf(Transform parent) => throw null;
        public Vector3 TransformPoint(Vector3 position) => throw null;
        public Vector3 InverseTransformPoint(Vector3 position) => throw null;
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => throw null;
        public float magnitude => throw null;
        public static Vector3 operator +(Vector3 a, Vector3 b) => throw null;
        public static Vector3 operator -(Vector3 a, Vector3 b) => throw null;
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => throw null;
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => throw null;
        public static Quaternion Euler(float x, float y, float z) => throw null;
        public static Quaternion Inverse(Quaternion rotation) => throw null;
        public static Quaternion RotateTowards(Quaternion from, Quaternion to, float maxDegreesDelta) => throw null;
    }

    public struct LayerMask
    {
        public static implicit operator int(LayerMask mask) => throw null;
        public static implicit operator LayerMask(int intVal) => throw null;
    }

    public struct RaycastHit { public Transform transform => throw null; }
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

    public static class Physics
    {
        public static int RaycastNonAlloc(
            Vector3 origin,
            Vector3 direction,
            RaycastHit[] results,
            float maxDistance,
            int layerMask,
            QueryTriggerInteraction queryTriggerInteraction) => throw null;
    }

    public enum HumanBodyBones
    {
        Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Neck, Head,
        LeftShoulder, RightShoulder, LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand,
    }

    public enum AnimatorControllerParameterType { Float = 1, Int = 3, Bool = 4, Trigger = 9 }

    public class AnimatorControllerParameter
    {
        public string name => throw null;
        public int nameHash => throw null;
        public AnimatorControllerParameterType type => throw null;
    }

    public class Animator : Behaviour
    {
        public bool isHuman => throw null;
        public AnimatorControllerParameter[] parameters => throw null;
        public Transform GetBoneTransform(HumanBodyBones humanBoneId) => throw null;
        public void SetFloat(int id, float value) => throw null;
        public void SetBool(int id, bool value) => throw null;
        public void SetTrigger(int id) => throw null;
    }

    public static class Application { public static string productName => throw null; }

    public static class Time
    {
        public static float deltaTime => throw null;
        public static float unscaledDeltaTime => throw null;
        public static float timeScale { get; set; }
    }

    public static class Debug
    {
        public static bool isDebugBuild => throw null;
        public static void LogWarning(object message, Object context) => throw null;
        public static void LogError(object message, Object context) => throw null;
        public static void LogException(Exception exception, Object context) => throw null;
    }

    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    public sealed class CreateAssetMenuAttribute : Attribute
    {
        public string menuName { get; set; }
        public string fileName { get; set; }
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0>(T0 arg0);
    public class UnityEvent { public void Invoke() => throw null; }
    public class UnityEvent<T0, T1> { public void Invoke(T0 arg0, T1 arg1) => throw null; }

    public class UnityEvent<T0>
    {
        public void AddListener(UnityAction<T0> call) => throw null;
        public void Invoke(T0 arg0) => throw null;
    }
}

namespace UnityEngine.AI
{
    public enum NavMeshPathStatus { PathComplete, PathPartial, PathInvalid }
    public sealed class NavMeshPath { public NavMeshPathStatus status => throw null; }
    public struct NavMeshHit { public Vector3 position => throw null; }

    public static class NavMesh
    {
        public static bool SamplePosition(
            Vector3 sourcePosition, out NavMeshHit hit, float maxDistance, int areaMask) => throw null;
    }

    public sealed class NavMeshAgent : Behaviour
    {
        public int areaMask => throw null;
        public bool isOnNavMesh => throw null;
        public bool pathPending => throw null;
        public NavMeshPathStatus pathStatus => throw null;
        public float remainingDistance => throw null;
        public float speed { get; set; }
        public float stoppingDistance => throw null;
        public Vector3 velocity => throw null;
        public bool CalculatePath(Vector3 targetPosition, NavMeshPath path) => throw null;
        public void ResetPath() => throw null;
        public bool SetDestination(Vector3 target) => throw null;
    }
}
