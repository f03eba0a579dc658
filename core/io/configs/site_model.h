// The one model that every configuration is written from. docs/bring-up.md lists its keys. Each name in it has only
// letters, digits, hyphens and dots, so no format can mistake one for syntax.
#pragma once

#include "core/addressing/address_plan.h"
#include "core/base/json_fields.h"
#include "core/physical/plan.h"

namespace railyard {

class SiteModel {
public:
    /// An emulator gives `interfaceOf`, which names the port that an arc leaves by.
    explicit SiteModel(const Fabric& fabric, std::function<std::string(Arc)> interfaceOf = {});

    const Fabric& fabric() const { return fabric_; }
    const AddressPlan& addresses() const { return addresses_; }
    const PhysicalPlan& plan() const { return plan_; }
    int portNumberOf(Arc arc) const { return numbers_[arc]; }
    const std::string& nameOf(NodeIndex node) const { return names_[node]; }
    std::string interfaceOf(Arc arc) const;

    /// It is null for a device that is no switch that routes.
    Json ofSwitch(NodeIndex node) const;
    /// It is null for a device that is no wired server.
    Json ofHost(NodeIndex node) const;
    /// The hosts and switches in brief, with their units, tenants and cables.
    Json ofCluster() const;
    /// The partitions of an InfiniBand network. Refuses a design that lacks a port's GUID.
    Json partitions() const;
    /// The runs of nccl-tests that accept the cluster, each with the bandwidth that is predicted for it.
    Json tests(const Context& context) const;

private:
    /// A tenant, or the shared pool.
    struct Enclave {
        std::string name;
        int number = 0;
        std::vector<Prefix> reaches; ///< Its own servers' addresses on the GPU network, and those of the storage there.
    };

    void findEnclaves();
    Json portOf(Arc arc) const;
    Json hostPortOf(const Network& network, Arc arc) const;
    Json filtersOf(NodeIndex node) const;
    Json tenants() const;
    Json units() const;

    const Fabric& fabric_;
    std::function<std::string(Arc)> interfaceOf_;
    AddressPlan addresses_;
    PhysicalPlan plan_;
    std::vector<std::string> names_;
    std::vector<int> numbers_;       ///< By arc.
    std::vector<Enclave> enclaves_;  ///< The pool is the first. There are none unless a tenant has servers of its own.
    std::vector<int> enclaveOfNode_; ///< It is -1 for what all may reach.
};

/// "swp7s1" for a port that the design calls so or "7/2". It is empty for a name of another form.
std::string cumulusNameOf(const std::string& port);
/// Small letters, digits and hyphens, which differ for each tenant.
std::string slugOf(const Tenant& tenant);

} // namespace railyard
