#include "app/flags.h"
#include "app/gui/commands.h"

#include <map>

int main(int argc, char** argv) {
    namespace gui = plateau::gui;
    return plateau::runGuarded([&] {
        const std::map<std::string, int (*)(const std::vector<std::string>&)> commands{
            {"gui", gui::windowCommand},
            {"plot", gui::plotCommand},
            {"report", gui::reportCommand},
            {"compare-report", gui::compareReportCommand}};
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        const auto command = commands.find(arguments.empty() ? "" : arguments.front());
        return command == commands.end() ? gui::windowCommand(arguments)
                                         : command->second({arguments.begin() + 1, arguments.end()});
    });
}
