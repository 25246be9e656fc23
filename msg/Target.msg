# Something to look at. The fields mean what they do in a scene file.

string OBJECT=object
string PERSON=person
string ROBOT=robot

# The target's name. A name that is already in use moves that target.
string id

# True takes the target away, and the fields below are not read.
bool remove

# One of the kinds above. Empty means OBJECT.
string kind

# A TF frame for the target to follow, such as a tag's. The position is then relative to it.
string frame

# The target's centre, in metres.
geometry_msgs/Point position

# If not zero, the target lies this way from every observer, and the position is not read.
geometry_msgs/Vector3 direction

# In metres. Leave both at 0 if the size is not known.
float64 width
float64 height
