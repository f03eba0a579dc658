// The routes between the gateway and the servers that hold replicas.
#pragma once

#include "core/workloads/recording.h"

namespace railyard {

struct FrontEnd {
    struct Connection {
        RouteId requests = 0;
        RouteId replies = 0;
        int hops = 0;
    };

    std::map<NodeIndex, Connection> connections; ///< By server.
    std::vector<Stream> streams;
    std::vector<std::string> notes;
};

/// Uses the design's first wired gateway. Without one the front end is unlimited, and a note says so.
FrontEnd connectFrontEnd(Simulator& simulator, const Fabric& fabric, const std::vector<NodeIndex>& servers,
                         const RunOptions& options);

} // namespace railyard
