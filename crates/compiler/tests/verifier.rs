//! The verifier finds each kind of damage to a compiled script.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::*;

/// Damages top-level code of ten registers and three instructions, whose first string is an index.
fn defect(damage: impl FnOnce(&mut Function)) -> Defect {
    let mut script = hidden_class_compiler::compile("a; b; c").unwrap();
    script.strings[0] = [u16::from(b'7')].into();
    script.functions[0].registers = 10;
    script.functions[0].body.code = vec![ReturnUndefined {}; 3];
    script.functions[0].body.positions = vec![0; 3];
    script.verify().unwrap();
    damage(&mut script.functions[0]);
    assert!(!script.to_string().is_empty());
    script.verify().unwrap_err().defect()
}

#[test]
fn bad_instructions() {
    let (dst, last, site) = (Register(2), Register(9), LoadSite(Name(1)));
    for (instruction, expected) in [
        (Move { dst, src: Register(10) }, Defect::Register),
        (GetMethod { dst: last, object: dst, site }, Defect::Register),
        (NewArray { dst, first: last, count: 2 }, Defect::Register),
        (ForInStart { state: Register(8), src: dst }, Defect::Register),
        (Call { dst, window: Window(5), count: 0, site: CallSite }, Defect::Window),
        (Call { dst, window: Window(6), count: 3, site: CallSite }, Defect::Window),
        (Jump { target: Label(3) }, Defect::Label),
        (LoadConstant { dst, value: Constant::String(Name(99)) }, Defect::Name),
        (GetField { dst, object: dst, site: LoadSite(Name(0)) }, Defect::IndexName),
        (NewObject { dst, first: dst, site: LiteralSite(NameList(0)) }, Defect::NameList),
        (NewClosure { dst, scope: dst, function: FunctionIndex(0) }, Defect::FunctionIndex),
        (JumpIfSame { src: dst, target: Label(0), value: Constant::Number(1.0) }, Defect::Constant),
        (Construct { window: Window(6), count: 0, site: CallSite }, Defect::Construct),
        (FinishConstruct { dst, window: Window(6) }, Defect::Construct),
        (NewArguments { dst, callee: true }, Defect::NewArguments),
        (NewRest { dst }, Defect::NewArguments),
        (Concat { dst, first: last, count: 2 }, Defect::Register),
        (NewRestObject { dst, src: dst, first: last, count: 2 }, Defect::Register),
        (IterateStart { state: Register(7), src: dst, shortcuts: true }, Defect::Register),
        (IterateClose { state: Register(7) }, Defect::Register),
        (IterateNext { dst, state: dst, target: Label(0) }, Defect::Iterate),
        (ConstructWith { window: Window(6), list: dst }, Defect::Construct),
        (CallWith { dst, window: Window(9), list: dst }, Defect::Window),
        (GetTemplate { dst, template: TemplateIndex(0) }, Defect::Template),
        (PrepareEval { callee: dst, source: dst, scope: dst, site: EvalSite(0) }, Defect::Environment),
        (GetPrivate { dst, object: dst, key: dst, site: PrivateSite(Name(99)) }, Defect::Name),
        (NewRegExp { dst, site: RegExpSite { pattern: Name(1), flags: Name(99) } }, Defect::Name),
        (Scrub { first: 11 }, Defect::Register),
        (NewCoroutine { dst }, Defect::Coroutine),
        (Yield { coroutine: dst, src: dst, resumed: dst }, Defect::Coroutine),
        (Await { coroutine: dst, src: dst, resumed: dst }, Defect::Coroutine),
    ] {
        assert_eq!(defect(|function| function.body.code[1] = instruction), expected, "{instruction:?}");
    }
}

#[test]
fn bad_literals() {
    for (keys, expected) in
        [([1, 1], Defect::LiteralKeys), ([1, 0], Defect::IndexName), ([1, 2], Defect::Register)]
    {
        let found = defect(|function| {
            function.body.name_lists.push(keys.map(Name).into());
            function.body.code[1] =
                NewObject { dst: Register(2), first: Register(9), site: LiteralSite(NameList(0)) };
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn bad_metadata() {
    let handler = Handler { start: Label(0), end: Label(4), target: Label(1), exception: Register(2) };
    assert_eq!(defect(|function| function.body.handlers.push(handler)), Defect::Handler);
    assert_eq!(defect(|function| function.body.code[2] = CoerceThis {}), Defect::RunsOffEnd);
    assert_eq!(defect(|function| function.body.positions.clear()), Defect::Positions);
    assert_eq!(defect(|function| function.parameters = 9), Defect::Register);
    assert_eq!(defect(|function| function.kind = FunctionKind::Method), Defect::TopLevel);
}

/// What is wrong with top-level code of twelve registers that has these instructions, and then returns.
fn flaw(code: &[Instruction], handlers: &[Handler]) -> Option<Defect> {
    let mut script = hidden_class_compiler::compile("{ let a, b; () => b + a }").unwrap();
    let code = [code, &[ReturnUndefined {}]].concat();
    let body =
        Body { positions: vec![0; code.len()], code, handlers: handlers.into(), name_lists: Vec::new() };
    (script.functions[0].registers, script.functions[0].body) = (12, body);
    script.verify().err().map(VerifyError::defect)
}

#[test]
fn registers_must_hold_what_is_read_from_them() {
    let ([callee, this, a, b], window) = ([0, 1, 2, 3].map(Register), Window(7));
    let (none, copy) = (LoadConstant { dst: a, value: Constant::Undefined }, |dst, src| Move { dst, src });
    let scope = |len| NewScope { dst: b, parent: a, len };
    let closure = NewClosure { dst: a, scope: b, function: FunctionIndex(1) };
    let call = [copy(Register(window.0), this), CallFunction { dst: a, window, count: 0, site: CallSite }];
    for (code, expected) in [
        (&[none, scope(2), closure][..], None),
        (&[Return { src: a }], Some(Defect::NoValue)),
        (&[JumpIfTrue { src: this, target: Label(2) }, none, Return { src: a }], Some(Defect::NoValue)),
        (&[copy(b, this), call[0], call[1], Return { src: a }], None),
        (&[copy(b, this), call[0], call[1], Return { src: b }], Some(Defect::NoValue)),
        (&[call[0], Call { dst: a, window, count: 0, site: CallSite }], Some(Defect::NoValue)),
        (&[copy(callee, this)], Some(Defect::Reserved)),
        (&[Scrub { first: 0 }], Some(Defect::Reserved)),
        (&[none, scope(2), copy(this, b)], Some(Defect::Reserved)),
        (&[none, scope(2), Return { src: b }], Some(Defect::NoValue)),
        (&[none, scope(2), GetScoped { dst: a, scope: b, variable: 2 }], Some(Defect::Scope)),
        (&[GetScoped { dst: a, scope: this, variable: 0 }], Some(Defect::Scope)),
        (&[GetOuter { dst: a, depth: 0, variable: 0 }], Some(Defect::Scope)),
        (&[none, CopyScope { scope: a }], Some(Defect::Scope)),
        (&[none, scope(1), closure], Some(Defect::Scope)),
        (&[none, scope(2), closure, none, scope(3), closure], Some(Defect::Scope)),
        (&[ForInStart { state: a, src: this }, Return { src: Register(4) }], Some(Defect::NoValue)),
        (&[Scrub { first: 2 }, ForInNext { dst: this, state: a, target: Label(0) }], Some(Defect::NoValue)),
        (&[IterateClose { state: a }], Some(Defect::NoValue)),
    ] {
        assert_eq!(flaw(code, &[]), expected, "{code:?}");
    }

    // A handler sees what a call has destroyed, although the next instruction would repair it.
    let code = [copy(b, this), call[0], call[1], copy(b, this), ReturnUndefined {}, Return { src: b }];
    let handler = |start| Handler { start: Label(start), end: Label(5), target: Label(5), exception: a };
    assert_eq!([1, 4].map(|start| flaw(&code, &[handler(start)])), [Some(Defect::NoValue), None]);
}

#[test]
fn a_frame_is_not_suspended_with_garbage_in_it() {
    let mut script = hidden_class_compiler::compile("function* g() { f(f(), yield) }").unwrap();
    script.verify().unwrap();
    let scrubs = script.functions[1].body.code.iter_mut().filter(|it| matches!(it, Scrub { .. }));
    scrubs.for_each(|scrub| *scrub = CoerceThis {});
    assert_eq!(script.verify().unwrap_err().defect(), Defect::Scrub);
}

#[test]
fn bad_environments() {
    let script = hidden_class_compiler::compile("function f(a) { eval(a) }").unwrap();
    script.verify().unwrap();
    let damages: [fn(&mut Script); 4] = [
        |script| script.evals[0].environment = 9,
        |script| script.evals[0].implicit[0] = Some((1, 99)),
        |script| script.environments[1].parent = Some(1),
        |script| script.environments[1].object = Some(99),
    ];
    for damage in damages {
        let mut damaged = script.clone();
        damage(&mut damaged);
        assert_eq!(damaged.verify(), Err(VerifyError::Script(Defect::Environment)));
    }
}
