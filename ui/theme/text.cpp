#include "ui/theme/text.h"

namespace railyard {

QString countOf(double count, Noun noun) {
    const bool one = count == 1;
    const auto form = [&]() -> QString {
        switch (noun) {
        case Noun::Server:
            return one ? Words::tr("%1 server") : Words::tr("%1 servers");
        case Noun::Gpu:
            return one ? Words::tr("%1 GPU") : Words::tr("%1 GPUs");
        case Noun::Switch:
            return one ? Words::tr("%1 switch") : Words::tr("%1 switches");
        case Noun::Leaf:
            return one ? Words::tr("%1 leaf") : Words::tr("%1 leaves");
        case Noun::Spine:
            return one ? Words::tr("%1 spine") : Words::tr("%1 spines");
        case Noun::Device:
            return one ? Words::tr("%1 device") : Words::tr("%1 devices");
        case Noun::Link:
            return one ? Words::tr("%1 link") : Words::tr("%1 links");
        case Noun::Uplink:
            return one ? Words::tr("%1 uplink") : Words::tr("%1 uplinks");
        case Noun::Note:
            return one ? Words::tr("%1 note") : Words::tr("%1 notes");
        case Noun::Part:
            return one ? Words::tr("%1 part") : Words::tr("%1 parts");
        case Noun::Request:
            return one ? Words::tr("%1 request") : Words::tr("%1 requests");
        case Noun::Replica:
            return one ? Words::tr("%1 replica") : Words::tr("%1 replicas");
        case Noun::Flow:
            return one ? Words::tr("%1 flow") : Words::tr("%1 flows");
        }

        return "%1";
    };
    return form().arg(toQt(formatNumber(count)));
}

} // namespace railyard
