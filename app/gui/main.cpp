#include "app/flags.h"
#include "app/gui/commands.h"

int main(int argc, char** argv) {
    return plateau::runGuarded([&] {
        std::vector<std::string> arguments(argv + 1, argv + argc);
        const std::string command = arguments.empty() ? "" : arguments.front();
        if (command == "plot" || command == "gui")
            arguments.erase(arguments.begin());
        return command == "plot" ? plateau::gui::plotCommand(arguments)
                                 : plateau::gui::windowCommand(arguments);
    });
}
