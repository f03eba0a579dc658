#include "tests/support/fabrics.h"

#include "core/generate/topologies.h"
#include "core/io/import/import.h"

#include <sstream>

namespace railyard::test {

Design railDesign(int servers, std::optional<int> serversPerLeaf, double ratio) {
    const FabricRequest request{.servers = servers,
                                .server = "dgx-h100",
                                .switchType = "qm9700",
                                .serversPerLeaf = serversPerLeaf,
                                .oversubscription = ratio};
    return topology("rail-optimized").build(request, builtInCatalog());
}

Design graphDesign(const std::vector<std::string>& links) {
    std::map<std::string, int> ports;
    std::string text = "A-Node,A-Port,A-Type,Z-Node,Z-Port,Z-Type,Gbps\n";
    for (const std::string& link : links) {
        std::istringstream words(link);
        std::string word;
        for (int end = 0; end < 2 && words >> word; ++end) {
            text += fmt::format("{},p{},{},", word, ports[word]++, word[0] == 'h' ? "server" : "switch");
        }
        text += (words >> word ? word : "400") + "\n";
    }
    return importText(text, {}, builtInCatalog()).design;
}

DeviceId idOf(const Design& design, std::string_view name) {
    const Device* device = design.findDevice(name);
    if (device == nullptr) {
        fail("the test names no device: {}", name);
    }
    return device->id;
}

NodeIndex nodeOf(const Fabric& fabric, std::string_view name) {
    return fabric.indexOf(idOf(*fabric.design, name));
}

QString refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace railyard::test
