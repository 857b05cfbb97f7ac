"""Reading a submission, the parts that rubrics are made of, and the judge."""
