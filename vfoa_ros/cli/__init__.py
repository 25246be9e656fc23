"""The `vfoa` command: `main` is the entry point, and each command has a module."""

import os

# OpenCV and FFmpeg would add their own complaints to the one line about a bad file. OpenCV reads
# its level when it is imported, so this comes before any command's imports.
os.environ.setdefault('OPENCV_LOG_LEVEL', 'OFF')
os.environ.setdefault('OPENCV_FFMPEG_LOGLEVEL', '-8')
