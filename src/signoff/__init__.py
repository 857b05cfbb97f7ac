"""Can an AI agent be trusted to sign off on machine-learning work?"""
