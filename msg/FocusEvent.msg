# A change that has lasted long enough to act on. Every beginning is followed by its end.

# person_id starts or stops looking at target_id.
string LOOK_BEGAN=look_began
string LOOK_ENDED=look_ended
# The two person_ids start or stop looking at each other.
string MUTUAL_GAZE_BEGAN=mutual_gaze_began
string MUTUAL_GAZE_ENDED=mutual_gaze_ended
# Two or more person_ids start or stop attending to the same target_id.
string JOINT_ATTENTION_BEGAN=joint_attention_began
string JOINT_ATTENTION_ENDED=joint_attention_ended
# person_id is first seen, or has not been seen for a while.
string PERSON_APPEARED=person_appeared
string PERSON_LOST=person_lost

# When the change was announced, on the clock of the head poses.
std_msgs/Header header

# One of the constants above.
string type

# Everybody involved. person_id is the first of them.
string person_id
string[] person_ids

# What is looked at, and its kind as in Target.msg. Empty when a person appears or is lost.
string target_id
string target_kind

# In seconds: how long it has lasted so far or, at an end, how long it lasted in all.
float32 duration
