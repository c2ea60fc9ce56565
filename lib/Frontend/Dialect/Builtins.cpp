//===- Builtins.cpp - Barriers, warps, clusters and the C library ---------===//

#include "Lowering.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::Intrinsic;
using namespace cudaclang;
using namespace cudaclang::dialect;

/// The builtins that are one intrinsic with the same arguments.
static Lowering findIntrinsic(StringRef Name) {
  static const StringMap<ID> Table = {
      {"__brkpt", debugtrap},
      {"__match32_any_sync", nvvm_match_any_sync_i32},
      {"__match64_any_sync", nvvm_match_any_sync_i64},
      {"__nv_clusterDimIsSpecifed_impl", nvvm_is_explicit_cluster},
      {"__nv_clusterRelativeBlockRank_impl",
       nvvm_read_ptx_sreg_cluster_ctarank},
      {"__nv_clusterSizeInBlocks_impl", nvvm_read_ptx_sreg_cluster_nctarank},
      {"__nv_cluster_barrier_arrive_impl", nvvm_barrier_cluster_arrive},
      {"__nv_cluster_barrier_arrive_relaxed_impl",
       nvvm_barrier_cluster_arrive_relaxed},
      {"__nv_cluster_barrier_wait_impl", nvvm_barrier_cluster_wait},
      {"__nv_cluster_map_shared_rank_impl", nvvm_mapa},
      {"__nv_cluster_query_shared_rank_impl", nvvm_getctarank},
      {"__nv_isClusterShared_impl", nvvm_isspacep_shared_cluster},
      {"__nv_isConstant_impl", nvvm_isspacep_const},
      {"__nv_isGlobal_impl", nvvm_isspacep_global},
      {"__nv_isLocal_impl", nvvm_isspacep_local},
      {"__nv_isShared_impl", nvvm_isspacep_shared},
      {"__nv_memcpy_async_shared_global_4_impl",
       nvvm_cp_async_ca_shared_global_4_s},
      {"__nv_memcpy_async_shared_global_8_impl",
       nvvm_cp_async_ca_shared_global_8_s},
      {"__nv_memcpy_async_shared_global_16_impl",
       nvvm_cp_async_ca_shared_global_16_s},
      {"__nv_threadfence_cluster_impl", nvvm_fence_sc_cluster},
      {"__nvvm_bar_warp_sync", nvvm_bar_warp_sync},
      {"__nvvm_barrier_sync", nvvm_barrier_cta_sync_all},
      {"__nvvm_barrier_sync_cnt", nvvm_barrier_cta_sync_count},
      {"__nvvm_fns", nvvm_fns},
      {"__nvvm_shfl_bfly_sync", nvvm_shfl_sync_bfly_i32},
      {"__nvvm_shfl_down_sync", nvvm_shfl_sync_down_i32},
      {"__nvvm_shfl_idx_sync", nvvm_shfl_sync_idx_i32},
      {"__nvvm_shfl_up_sync", nvvm_shfl_sync_up_i32},
      {"__nvvm_vote_all_sync", nvvm_vote_all_sync},
      {"__nvvm_vote_any_sync", nvvm_vote_any_sync},
      {"__nvvm_vote_ballot_sync", nvvm_vote_ballot_sync},
      {"__nvvm_vote_uni_sync", nvvm_vote_uni_sync},
      {"__pm0", nvvm_read_ptx_sreg_pm0},
      {"__pm1", nvvm_read_ptx_sreg_pm1},
      {"__pm2", nvvm_read_ptx_sreg_pm2},
      {"__pm3", nvvm_read_ptx_sreg_pm3},
      {"__threadfence", nvvm_membar_gl},
      {"__threadfence_block", nvvm_membar_cta},
      {"__threadfence_system", nvvm_membar_sys},
      {"clock", nvvm_read_ptx_sreg_clock64},
      {"clock64", nvvm_read_ptx_sreg_clock64},
      {"__trap", trap},
      {"abort", trap},
      {"__cxa_pure_virtual", trap},
      {"__cxa_deleted_virtual", trap}};
  auto Found = Table.find(Name);
  if (Found == Table.end())
    return {};
  return [Which = Found->second](Builder &B, CallInst &Call) {
    return callIntrinsic(B, Which, argumentsOf(Call));
  };
}

static Lowering findBarrier(StringRef Name) {
  ID Which =
      StringSwitch<ID>(Name)
          .Case("__syncthreads", nvvm_barrier_cta_sync_aligned_all)
          .Case("__syncthreads_and", nvvm_barrier_cta_red_and_aligned_all)
          .Case("__syncthreads_or", nvvm_barrier_cta_red_or_aligned_all)
          .Case("__syncthreads_count", nvvm_barrier_cta_red_popc_aligned_all)
          .Default(not_intrinsic);
  if (!Which)
    return {};
  return [Which](Builder &B, CallInst &Call) {
    SmallVector<Value *> Arguments = {B.getInt32(0)};
    append_range(Arguments, Call.args());
    return callIntrinsic(B, Which, Arguments);
  };
}

static Lowering findWarpReduction(StringRef Name) {
  if (Name == "__match32_all_sync" || Name == "__match64_all_sync")
    return [](Builder &B, CallInst &Call) {
      Value *Key = Call.getArgOperand(1);
      Value *Both = callIntrinsic(B,
                                  Key->getType()->isIntegerTy(32)
                                      ? nvvm_match_all_sync_i32p
                                      : nvvm_match_all_sync_i64p,
                                  {Call.getArgOperand(0), Key});
      B.CreateStore(coerce(B, B.CreateExtractValue(Both, 1), B.getInt32Ty()),
                    Call.getArgOperand(2));
      return B.CreateExtractValue(Both, 0);
    };
  if (!Name.consume_front("__reduce_") || !Name.consume_back("signed_impl"))
    return {};
  StringRef Operation = Name.split('_').first;
  bool Unsigned = Name.ends_with("un") && Operation.starts_with("m");
  ID Which = lookupIntrinsicID(
      ("llvm.nvvm.redux.sync." + Twine(Unsigned ? "u" : "") + Operation).str());
  return [Which](Builder &B, CallInst &Call) {
    return callIntrinsic(B, Which,
                         {Call.getArgOperand(1), Call.getArgOperand(0)});
  };
}

/// The votes without a mask. From sm_70 the hardware has none.
static Lowering findLegacyVote(StringRef Name) {
  ID Which = StringSwitch<ID>(Name)
                 .Case("__all", nvvm_vote_all_sync)
                 .Case("__any", nvvm_vote_any_sync)
                 .Case("__ballot", nvvm_vote_ballot_sync)
                 .Default(not_intrinsic);
  if (!Which)
    return {};
  return [Which](Builder &B, CallInst &Call) {
    return callIntrinsic(
        B, Which, {callIntrinsic(B, nvvm_activemask), Call.getArgOperand(0)});
  };
}

static Lowering findClusterShape(StringRef Name) {
  StringRef Register =
      StringSwitch<StringRef>(Name)
          .Case("__nv_clusterDim_impl", "cluster.nctaid")
          .Case("__nv_clusterRelativeBlockIdx_impl", "cluster.ctaid")
          .Case("__nv_clusterGridDimInClusters_impl", "nclusterid")
          .Case("__nv_clusterIdx_impl", "clusterid")
          .Default("");
  if (Register.empty())
    return {};
  return [Register](Builder &B, CallInst &Call) {
    for (auto [Axis, Place] : zip(StringRef("xyz"), Call.args()))
      B.CreateStore(
          callIntrinsic(B, lookupIntrinsicID(("llvm.nvvm.read.ptx.sreg." +
                                              Register + "." + Twine(Axis))
                                                 .str())),
          Place);
    return nullptr;
  };
}

static Lowering findAddressConversion(StringRef Name) {
  if (Name == "__nvvm_get_smem_pointer")
    Name = "__nv_cvta_generic_to_shared_impl";
  if (!Name.consume_front("__nv_cvta_") || !Name.consume_back("_impl"))
    return {};
  Name.consume_front("generic_to_");
  Name.consume_back("_to_generic");
  unsigned Space = StringSwitch<unsigned>(Name)
                       .Case("global", NVPTXAS::ADDRESS_SPACE_GLOBAL)
                       .Case("shared", NVPTXAS::ADDRESS_SPACE_SHARED)
                       .Case("constant", NVPTXAS::ADDRESS_SPACE_CONST)
                       .Default(NVPTXAS::ADDRESS_SPACE_LOCAL);
  return [Space](Builder &B, CallInst &Call) {
    return coerce(B, Call.getArgOperand(0), B.getPtrTy(Space));
  };
}

static Lowering findOther(StringRef Name) {
  using Plain = Value *(*)(Builder &, CallInst &);
  static const Plain Allocate = [](Builder &B, CallInst &Call) {
    return callFunction(B, "malloc", B.getPtrTy(), Call.getArgOperand(0));
  };
  static const Plain AllocateAligned = [](Builder &B, CallInst &Call) {
    return callFunction(B, "__cuda_syscall_aligned_malloc", B.getPtrTy(),
                        {Call.getArgOperand(0), Call.getArgOperand(1)});
  };
  static const Plain Free = [](Builder &B, CallInst &Call) {
    return callFunction(B, "free", B.getVoidTy(), Call.getArgOperand(0));
  };
  if (Name.starts_with("_Znwm") || Name.starts_with("_Znam"))
    return Name.size() == 5                          ? Allocate
           : Name.drop_front(5) == "St11align_val_t" ? AllocateAligned
                                                     : nullptr;
  if (Name.starts_with("_ZdlPv") || Name.starts_with("_ZdaPv"))
    return is_contained({"", "m", "St11align_val_t", "mSt11align_val_t"},
                        Name.drop_front(6))
               ? Free
               : nullptr;
  return StringSwitch<Plain>(Name)
      .Case("__nv_aligned_device_malloc_impl", AllocateAligned)
      .Case("__assert_fail",
            [](Builder &B, CallInst &Call) {
              SmallVector<Value *> Arguments = argumentsOf(Call);
              Arguments.push_back(B.getInt64(sizeof(char)));
              return callFunction(B, "__assertfail", B.getVoidTy(), Arguments);
            })
      .Cases({"__cxa_allocate_exception", "__cxa_throw"},
             [](Builder &B, CallInst &Call) -> Value * {
               callIntrinsic(B, trap);
               return PoisonValue::get(B.getPtrTy());
             })
      .Case("__prof_trigger",
            [](Builder &B, CallInst &Call) {
              return callPTX(B, "pmevent $0;", {}, Call.getArgOperand(0),
                             Effects::Any);
            })
      .Case("__nv_isGridConstant_impl",
            [](Builder &B, CallInst &Call) {
              return callPTX(B,
                             "{.reg .pred p; isspacep.param p, $1; "
                             "selp.u32 $0, 1, 0, p;}",
                             B.getInt32Ty(), argumentsOf(Call), Effects::None);
            })
      // A property only tunes the cache, and PTX cannot attach one to a
      // pointer.
      .Case("__nv_associate_access_property_impl",
            [](Builder &, CallInst &Call) { return Call.getArgOperand(0); })
      .Default(nullptr);
}

static Lowering findLowering(StringRef Name, const MathOptions &Math) {
  if (Lowering Found = findMath(Name, Math))
    return Found;
  for (auto *Find : {findIntrinsic, findBarrier, findWarpReduction,
                     findLegacyVote, findClusterShape, findAddressConversion,
                     findAtomic, findSimd, findTexture, findOther})
    if (Lowering Found = Find(Name))
      return Found;
  return {};
}

/// Gives the uses of \p F that are not calls a function that calls it.
static void wrapAddressUses(Function &F) {
  auto IsCall = [&](Use &U) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    return Call && Call->isCallee(&U);
  };
  if (all_of(F.uses(), IsCall))
    return;
  Function *Wrapper =
      Function::Create(F.getFunctionType(), GlobalValue::InternalLinkage,
                       F.getName() + "_by_address", F.getParent());
  Wrapper->setAttributes(F.getAttributes());
  F.replaceUsesWithIf(Wrapper, [&](Use &U) { return !IsCall(U); });
  Builder B(BasicBlock::Create(F.getContext(), "", Wrapper));
  Value *Result = B.CreateCall(
      &F, SmallVector<Value *>(make_pointer_range(Wrapper->args())));
  B.CreateRet(F.getReturnType()->isVoidTy() ? nullptr : Result);
}

void dialect::lowerBuiltins(Module &M, const FrontendOptions &Options) {
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (!F->isDeclaration())
      continue;
    // Only names reserved to the compiler count with C++ linkage.
    StringRef Name = sourceName(*F);
    if (!Name.starts_with("__nv") && !Name.starts_with("__cudaclang"))
      Name = F->getName();
    Lowering Lower = findLowering(Name, Options.Math);
    if (!Lower)
      continue;
    wrapAddressUses(*F);
    for (User *U : to_vector(F->users())) {
      auto &Call = *cast<CallInst>(U);
      Builder B(&Call);
      replaceCall(B, Call, Lower(B, Call));
    }
    F->eraseFromParent();
  }
}
