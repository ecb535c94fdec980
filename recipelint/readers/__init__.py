"""All input: readers turn files into the model and record facts without judging them."""
