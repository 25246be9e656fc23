# Where one person's head is, and which way it points.

# The same for as long as the tracker follows this person.
string person_id

# The head's centre, in metres. Its x axis comes out of the face and its z axis through the crown.
geometry_msgs/Pose pose

# How far the tracker trusts this pose, up to 1. Leave it at 0 if the tracker does not say.
float64 confidence
