"""Times MediaPipe's FaceLandmarker for bench/camera_speed.py, in an environment of its own.

    python mediapipe_timer.py MODEL IMAGES.npy RATE

For each line `FIRST END` that it reads, it processes those images in video mode, and prints the
CPU seconds that they took and the number of faces that it found.
"""

import sys
import time

import mediapipe
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision


def main():
    model, file, rate = sys.argv[1:]
    images = np.ascontiguousarray(np.load(file)[..., ::-1])
    options = vision.FaceLandmarkerOptions(
        BaseOptions(model), running_mode=vision.RunningMode.VIDEO, num_faces=2
    )
    with vision.FaceLandmarker.create_from_options(options) as landmarker:
        for line in sys.stdin:
            start, faces = time.process_time(), 0
            for number in range(*map(int, line.split())):
                image = mediapipe.Image(mediapipe.ImageFormat.SRGB, images[number])
                result = landmarker.detect_for_video(image, round(1000 * number / float(rate)))
                faces += len(result.face_landmarks)
            print(time.process_time() - start, faces, flush=True)


if __name__ == '__main__':
    main()
