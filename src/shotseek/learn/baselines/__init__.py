"""The methods that Wang et al. 2011 compare with, and logistic regression on the mean frame."""
