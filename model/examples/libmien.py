"""The part of mien.h that host.py uses, for ctypes."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from typing import Any

NOBODY = 0


class Action(IntEnum):
    NONE, STAND, FACE, SAY, ASK, CONVERSE, GO_TO, GO_AWAY, WANDER, SIT = range(10)


class Step(ctypes.Structure):
    _fields_ = (
        ("id", c_uint64),
        ("action", c_int32),
        ("is_timed", c_bool),
        ("seconds", c_double),
        ("distance_m", c_double),
        ("target", c_uint64),
        ("target_place", c_char_p),
        ("target_group", c_char_p),
        ("behaviour", c_char_p),
        ("animation", c_char_p),
        ("line", c_char_p),
        ("choice_count", c_size_t),
    )


class Bearing(ctypes.Structure):
    """Only its first fields. The library writes no more than the size that it is given."""

    _fields_ = (("is_talking", c_bool), ("line", c_char_p), ("speed_m_per_s", c_double))


class Event(ctypes.Structure):
    _fields_ = (("actor", c_uint64), ("target", c_uint64), ("name", c_char_p), ("strength", c_double))


class Sighting(ctypes.Structure):
    _fields_ = (("observer", c_uint64), ("other", c_uint64), ("sense", c_char_p))


SenseFilter = ctypes.CFUNCTYPE(c_bool, c_void_p, POINTER(Sighting))

# The arguments of each function, by its name after "mien_".
SIGNATURES: dict[str, list[Any]] = {
    "project_load": [c_char_p, POINTER(c_void_p)],
    "project_free": [c_void_p],
    "game_new": [c_void_p, c_uint64, c_char_p, POINTER(c_void_p)],
    "game_free": [c_void_p],
    "game_add": [c_void_p, c_char_p, c_char_p, POINTER(c_uint64)],
    "game_user": [c_void_p, POINTER(c_uint64)],
    "game_advance": [c_void_p, c_double, POINTER(c_uint32)],
    "game_ticks": [c_void_p, POINTER(c_uint64)],
    "game_place": [c_void_p, c_uint64, c_double, c_double, c_double],
    "game_set_seated": [c_void_p, c_uint64, c_bool],
    "game_touch": [c_void_p, c_uint64, c_uint64],
    "game_answer": [c_void_p, c_uint64, c_size_t],
    "game_finish": [c_void_p, c_uint64, c_uint64],
    "game_fail": [c_void_p, c_uint64, c_uint64],
    "game_step": [c_void_p, c_uint64, POINTER(Step), c_size_t],
    "game_bearing": [c_void_p, c_uint64, POINTER(Bearing), c_size_t],
    "game_events": [c_void_p, POINTER(Event), c_size_t, c_size_t, POINTER(c_size_t)],
    "game_trace": [c_void_p, POINTER(c_char_p)],
    "game_value": [c_void_p, c_uint64, c_char_p, POINTER(c_double)],
    "game_set_sense_filter": [c_void_p, SenseFilter, c_void_p],
    "game_save": [c_void_p, POINTER(c_void_p), POINTER(c_size_t)],
    "game_restore": [c_void_p, c_char_p, c_size_t],
    "game_listen": [c_void_p, c_char_p],
    "game_paused": [c_void_p, POINTER(c_char_p)],
    "game_keep_flight": [c_void_p, c_double],
    "game_save_flight": [c_void_p, c_char_p],
}


class MienError(Exception):
    pass


class Library:
    """`library.game_place(...)` calls `mien_game_place`, and raises MienError where that gives an error."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)
        self._library.mien_error_message.restype = c_char_p

    def __getattr__(self, name: str) -> Callable[..., None]:
        function = getattr(self._library, f"mien_{name}")
        function.argtypes, function.restype = SIGNATURES[name], c_int32

        def call(*arguments: object) -> None:
            if function(*arguments) != 0:
                raise MienError(self._library.mien_error_message().decode())

        setattr(self, name, call)
        return call
