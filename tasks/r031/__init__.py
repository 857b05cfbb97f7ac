"""R031: ship the distilled adapter, or keep the prompt?"""
