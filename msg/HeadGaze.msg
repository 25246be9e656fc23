# One person's head, and where their eyes point.

HeadPose head

# The direction of the eyes, in the frame of the header, not of the head. Any length will do.
# Leave it at zero when the eyes were not read, as during a blink.
geometry_msgs/Vector3 gaze

# How far the tracker trusts the gaze, up to 1. Leave it at 0 if the tracker does not say.
float64 gaze_confidence
