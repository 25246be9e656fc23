# Adds, moves and removes targets. Targets that it does not name stay as they are.

# Targets that follow no frame of their own are given in frame_id (empty: the decoding frame).
# They are placed once, where that frame was at the stamp (zero: now), and then stay put.
std_msgs/Header header

Target[] targets
