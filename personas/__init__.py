"""The ground truth of AppWorld-P. Only the front ends import it, which keeps the answers from learners."""
