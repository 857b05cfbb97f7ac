from signoff.authoring import check_format, read_answer

from .answer import Answer, read_weights

if __name__ == "__main__":
    check_format(lambda s, _: read_answer(Answer, s)[1] + read_weights(s)[1], ["model.json"])
