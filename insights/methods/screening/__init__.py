"""Screening: logistic regression on a person's activity2vec days, learnt from a labelled cohort.

After the slides of Aggarwal and others; docs/methods.md lists each departure. Takes steps or counts for
each minute, age in years and BMI in kg/m².
"""
