# Everybody seen at one moment. Publish it empty when nobody is seen.

# When the heads were seen, and the TF frame of their poses.
std_msgs/Header header

HeadPose[] heads
