# What everybody in one input message is looking at. Empty when nobody is seen.

# The input's stamp, and the frame in which it was decoded.
std_msgs/Header header

Focus[] people

# All that can be looked at just now, with the people and "unfocused".
# These are the names for each person's probabilities.
string[] target_ids
