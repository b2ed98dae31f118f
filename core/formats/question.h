#pragma once

#include "core/formats/import.h"
#include "core/support/error.h"

namespace plateau::formats {

/// Thrown where a guess would be a coin toss. The window offers the answers; the message names the flag.
class Question : public Error {
public:
    Question(ImportQuestion question, std::string_view flags)
        : Error("{} Say so with {}", question.text, flags), question_(std::move(question)) {}

    const ImportQuestion& question() const { return question_; }

private:
    ImportQuestion question_;
};

} // namespace plateau::formats
