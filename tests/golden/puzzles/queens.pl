:- include('../../../programs/queens.pl').
