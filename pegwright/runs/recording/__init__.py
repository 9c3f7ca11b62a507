"""Recordings of episodes, as MCAP files of JSON messages."""

from pegwright.runs.recording.mcap_file import read_recording, record_episode
from pegwright.runs.recording.messages import Recording

__all__ = ["Recording", "read_recording", "record_episode"]
