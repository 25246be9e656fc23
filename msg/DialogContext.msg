# What is happening in the conversation. It makes some targets likelier, and fades by itself.
# It applies from the next head pose on, so it needs no stamp.

# Who is speaking: people's ids, or targets' names such as the robot's. Repeat it while they speak.
string[] speaking

# The targets or people that have just been mentioned.
string[] mentioned
