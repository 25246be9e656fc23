# What one person is looking at.

# The target_id of somebody who looks at none of the targets.
string UNFOCUSED=unfocused

string person_id

# The likeliest target: a target's name, another person's id, or UNFOCUSED.
string target_id

# One of the kinds in Target.msg, or UNFOCUSED.
string target_kind

# The probability of target_id, from 0 to 1.
float32 probability

# For how many seconds target_id has been the likeliest.
float32 duration

# The whole distribution, in the order of the FocusArray's target_ids. It sums to 1.
float32[] probabilities
