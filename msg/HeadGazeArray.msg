# Everybody seen at one moment, with their gaze. Publish it empty when nobody is seen.

# When the heads were seen, and the TF frame of their poses and gaze directions.
std_msgs/Header header

HeadGaze[] heads
