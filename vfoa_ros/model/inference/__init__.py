"""Filtering, smoothing and Viterbi decoding, from log-likelihoods and transitions."""
