// A prefix sum by CUB's own dispatcher, under a policy that is made of the campaign's parameters. Policies are not a
// stable part of CUB: this is written for CCCL 3.0, which CUDA 13.0 has.
#include <cub/device/device_scan.cuh>

struct Policies {
    struct MaxPolicy : cub::ChainedPolicy<500, MaxPolicy, MaxPolicy> {
        using ScanPolicyT = cub::AgentScanPolicy<
            THREADS, ITEMS, unsigned, TRANSPOSE ? cub::BLOCK_LOAD_WARP_TRANSPOSE : cub::BLOCK_LOAD_DIRECT, cub::LOAD_DEFAULT,
            TRANSPOSE ? cub::BLOCK_STORE_WARP_TRANSPOSE : cub::BLOCK_STORE_DIRECT, cub::BLOCK_SCAN_WARP_SCANS>;
    };
};

// CUB returns an error if the workspace is too small.
extern "C" cudaError_t scan(unsigned* sums, const unsigned* values, void* workspace, size_t workspace_bytes, unsigned n,
                            cudaStream_t stream) {
#if POLICY_library
    return cub::DeviceScan::InclusiveSum(workspace, workspace_bytes, values, sums, n, stream);
#else
    using Add = cuda::std::plus<>;
    using Scan = cub::DispatchScan<const unsigned*, unsigned*, Add, cub::NullType, unsigned, unsigned, cub::ForceInclusive::No, Policies>;
    return Scan::Dispatch(workspace, workspace_bytes, values, sums, Add{}, cub::NullType{}, n, stream);
#endif
}
